from common.bus import topics


def test_experience_raises_an_attribute_once_it_can_be_afforded(played):
    def strength():
        return played.client.state(topics.Attributes).attributes[0]

    before = strength()
    played.tap("p")
    played.click(f"attribute {before.id}")
    assert not played.commands(topics.SpendExperience)
    played.enter("@grantxp 500")
    played.run(1)
    played.click(f"attribute {before.id}")
    assert strength().base == before.base + 1
    assert played.client.state(topics.Progress).unspent_xp == 500 - before.next_rank_xp


def test_credits_are_spent_only_after_a_second_click(played):
    def skills():
        return {each.id: each for each in played.client.state(topics.Skills).skills}

    wanted = max((each for each in skills().values() if each.training_cost), key=lambda each: each.name)
    played.tap("p")
    played.click("Skills")
    played.controls.point((0.1, 0.5))
    played.controls.wheel(-100)
    played.run(0.3)
    played.click(f"skill {wanted.id}")
    assert not played.commands(topics.Train)
    played.click("Train")
    assert skills()[wanted.id].training == "trained"
