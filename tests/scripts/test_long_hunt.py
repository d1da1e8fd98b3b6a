from scripts import long_hunt


def test_a_short_hunt_outlasts_a_death_and_the_loss_of_sim_and_net(home, island_dats):
    outcome = long_hunt.run(island_dats, hours=4 / 60, mishap_every=77)  # no fourth, even in overtime
    assert outcome.mishaps == 3
    assert outcome.report.deaths >= 1
    assert outcome.report.kills >= 5
    assert outcome.report.loot > 0
    assert outcome.longest_idle < long_hunt.LONGEST_IDLE
    assert outcome.offences == []
