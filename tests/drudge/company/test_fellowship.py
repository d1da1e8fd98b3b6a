"""Fellowships as a bot uses them. The scenes run on the realm and on ACE."""

import asyncio

import pytest

import drudge
from common.messages import weenie_errors
from common.messages.fellowship import CreateFellowship, DismissFellow, SetFellowshipLeader
from tests.drudge.company.players import team_up, until
from tests.game import Game
from tests.scenes import conjure, create

pytestmark = pytest.mark.usefixtures("home")


def names(bot):
    return {member.name for member in bot.fellowship.members} if bot.fellowship else None


def test_a_fellowship_from_founding_to_disbanding(stage):
    @stage
    async def scene(alda, berit, cadoc):
        assert alda.fellowship is None
        for refused in (alda.recruit(berit.name), alda.leave_fellowship(), alda.say("hi", "fellowship")):
            with pytest.raises(drudge.RefusedError) as refusal:
                await refused
            assert refusal.value.code == weenie_errors.NO_FELLOWSHIP
        formed = await alda.form_fellowship("Fée Crew")
        assert (formed.name, formed.leader.guid, formed.members) == ("Fée Crew", alda.guid, (formed.leader,))
        with pytest.raises(drudge.RefusedError, match="Leave it first"):
            await alda.form_fellowship("Another")

        with pytest.raises(drudge.RefusedError) as refusal:
            await alda.recruit(berit.name)
        assert refusal.value.code == weenie_errors.IGNORES_FELLOWSHIPS
        await berit.accept_invitations([cadoc.name, alda.name.upper()])
        await cadoc.accept_invitations(berit.name)
        joined, declined = await asyncio.gather(
            alda.recruit(berit.name.lower()), alda.recruit(cadoc.guid), return_exceptions=True
        )
        assert (joined, str(declined)) == (None, f"{cadoc.name} has declined your offer of fellowship.")
        await until(lambda: names(berit) == names(alda) == {alda.name, berit.name})
        assert cadoc.fellowship is None

        for refused in (
            berit.recruit(cadoc.name),
            berit.dismiss(alda.name),
            berit.leave_fellowship(disband=True),
        ):
            with pytest.raises(drudge.RefusedError, match="Only the fellowship's leader"):
                await refused
        await alda.promote(berit.name)
        await berit.recruit(berit.nearest(cadoc.name))
        await berit.dismiss(cadoc.name)
        await until(lambda: cadoc.fellowship is None and names(alda) == {alda.name, berit.name})
        await berit.leave_fellowship()
        await until(lambda: names(alda) == {alda.name} and alda.fellowship.leader.name == alda.name)

        await alda.recruit(berit.name)
        await cadoc.form_fellowship("Rivals")
        with pytest.raises(drudge.RefusedError, match="already a member"):
            await cadoc.recruit(berit.name)
        await alda.leave_fellowship(disband=True)
        await until(lambda: alda.fellowship is berit.fellowship is None)


def test_an_invitation_is_a_question_until_the_bot_has_chosen(stage):
    @stage
    async def scene(alda, berit):
        await alda.form_fellowship("Crew")
        await berit.set_option("ignore_fellowship_offers", False)
        questions = berit.events(drudge.Question)
        ignored = asyncio.create_task(alda.recruit(berit.name))
        question = await anext(questions)
        assert question.inviter == alda.name
        with pytest.raises(drudge.RefusedError, match="is busy"):
            await alda.recruit(berit.name)
        await berit.form_fellowship("Own")
        with pytest.raises(drudge.RefusedError, match="Leave it first"):
            await question.answer(True)
        with pytest.raises(drudge.RefusedError, match="did not respond"):
            await ignored

        await berit.leave_fellowship()
        recruiting = asyncio.create_task(alda.recruit(berit.name))
        await (await anext(questions)).answer(True)
        assert berit.fellowship.name == "Crew"
        await recruiting
        await berit.leave_fellowship()

        recruiting = asyncio.create_task(alda.recruit(berit.name))
        await anext(questions)
        await berit.accept_invitations(alda.name)  # which answers the one that is open
        await recruiting


def test_members_vitals_are_live_at_any_distance(stage):
    @stage
    async def scene(alda, berit):
        await team_up(alda, berit)
        (fellow,) = [member for member in alda.fellowship.members if member.guid == berit.guid]
        assert (fellow.object.name, fellow.level, fellow.mana) == (berit.name, 1, berit.mana)
        await berit.command("teleloc 0x01D90100 [20 -40 0.005]")
        await until(lambda: berit.position.indoors and berit.in_world and fellow.object is None, 40)
        await berit.command("setvital health 5")
        await until(lambda: fellow.health == berit.health and fellow.health.current < 10)
        await berit.command("grantxp 5000")
        await until(lambda: fellow.level == berit.level == 3 and fellow.health == berit.health)
        assert alda.total_xp == 0


@pytest.mark.parametrize("shared", [True, False])
def test_a_kill_is_shared_as_the_founder_has_chosen(stage, shared):
    @stage
    async def scene(alda, berit):
        await alda.set_option("share_loot", shared)
        await alda.set_option("share_experience", shared)
        await team_up(alda, berit)
        await alda.wield(await conjure(alda, "sword"))
        await alda.appraise(alda.guid)
        await alda.command("modifyskill LightWeapons 200")
        corpse = await (await alda.attack(await create(alda, "prey"))).corpse()
        assert berit.total_xp == (825 if shared else 0)  # three quarters of its 1,100
        await until(lambda: berit.nearest(guid=corpse.guid))
        if shared:
            assert await berit.loot(corpse.guid)
        else:
            with pytest.raises(drudge.RefusedError):
                await berit.loot(corpse.guid)


def test_a_member_who_loses_the_connection_is_out_and_can_be_recruited_again():
    game = Game(["alda"], ["berit"], populated=False)

    async def script(alda, berit):
        await team_up(berit, alda)
        back = alda.wait_for(drudge.Reconnected)
        game.restart_sim()
        await back
        assert (alda.fellowship, names(berit)) == (None, {"Berit"})
        await berit.recruit(alda.guid)
        assert names(berit) == {"Alda", "Berit"}

    game.play(script)


def test_the_tenth_is_turned_away():
    async def script(leader, *others):
        await team_up(leader, *others[:-1])
        await others[-1].accept_invitations(leader.name)
        with pytest.raises(drudge.RefusedError, match="no room"):
            await leader.recruit(others[-1].name)
        assert len(leader.fellowship.members) == 9

    Game([f"bot{letter}" for letter in "abcdefghij"], populated=False).play(script)


def test_no_invitation_is_taken_unasked():
    async def script(alda, berit):
        await alda.form_fellowship("Crew")
        await berit.set_option("join_fellowships_unasked", True)
        for chosen, why in (("Ald", "declined"), ([], "takes no offers")):
            await berit.accept_invitations(chosen)
            with pytest.raises(drudge.RefusedError, match=why):
                await alda.recruit("Berit")

    Game(["alda", "berit"], populated=False).play(script)


def test_a_players_words_do_not_pass_for_a_refusal():
    async def script(alda, berit, cadoc):
        await alda.form_fellowship("Crew")
        await berit.set_option("ignore_fellowship_offers", False)
        asked, recruiting = berit.wait_for(drudge.Question), asyncio.create_task(alda.recruit("Berit"))
        question, forged = await asked, "Berit has declined your offer of fellowship."
        await asyncio.gather(cadoc.say(forged), cadoc.tell("Alda", forged), cadoc.say(forged, "General"))
        await asyncio.sleep(1)
        await question.answer(True)
        await recruiting

    Game(["alda", "berit", "cadoc"], populated=False).play(script)


def test_mistakes_are_explained_and_never_reach_the_server():
    game = Game(["alda", "berit"])

    async def script(alda, berit):
        first, second = await asyncio.gather(
            alda.form_fellowship("One"), alda.form_fellowship("Two"), return_exceptions=True
        )
        assert (first.name, type(second)) == ("One", drudge.RefusedError)
        for mistake, error, words in [
            (berit.form_fellowship(" "), drudge.RefusedError, "1 to 100 characters, not 0"),
            (berit.form_fellowship("x" * 101), drudge.RefusedError, "not 101"),
            (berit.form_fellowship(None), TypeError, "name must be text"),
            (berit.accept_invitations(True), TypeError, "a list of them"),
            (berit.accept_invitations([5.0]), TypeError, "a player's name"),
            (alda.recruit("Ber"), drudge.TargetGoneError, "No player named 'Ber'"),
            (alda.recruit(None), drudge.TargetGoneError, "no such target"),
            (alda.recruit(await alda.wait_for_object(kind="door")), drudge.RefusedError, "Only players"),
            (alda.recruit("Alda"), drudge.RefusedError, "in the fellowship already"),
            (alda.recruit(0x5000FFFF), drudge.TargetGoneError, "not online"),
            (alda.dismiss("Berit"), drudge.RefusedError, "none of the fellowship's other members"),
            (alda.promote(alda.fellowship.leader), drudge.RefusedError, "none of the fellowship's other"),
        ]:
            with pytest.raises(error, match=words):
                await mistake

    game.play(script)
    assert game.actions(CreateFellowship, DismissFellow, SetFellowshipLeader) == [CreateFellowship("One")]


def test_a_fellow_or_another_bot_stands_for_its_player():
    async def script(alda, berit):
        await alda.form_fellowship("Crew")
        with pytest.raises(drudge.TargetGoneError, match="Give the name"):
            await berit.accept_invitations(0x50000FFF)
        for inviter in (alda, await berit.wait_for_object("Alda"), [alda.guid]):
            await berit.accept_invitations([])
            await berit.accept_invitations(inviter)
            await alda.recruit(berit)
            await until(lambda: berit.fellowship)
            leader = berit.fellowship.leader
            await alda.dismiss(berit)
        await berit.goto(alda.position.offset(east=6), within=0.3)
        await berit.face(leader)
        assert berit.position.heading == pytest.approx(270, abs=10)
        for whom in (leader, alda):
            tell = alda.wait_for(drudge.Tell, timeout=5)
            await berit.tell(whom, "hello")
            assert (await tell).sender == "Berit"

    Game(["alda"], ["berit"], populated=False).play(script)
