import pytest
from msgspec.structs import replace

from common.messages.codec import decode_client, decode_server, encode
from common.messages.movement import MotionAction
from practice_realm.server.rules.keys import emotes, relayed
from tests.reference import vectors


@pytest.mark.parametrize("case", vectors("move_to_state_broadcast"), ids=lambda case: case["name"])
def test_keys_are_relayed_byte_for_byte_as_ace_relays_them(case):
    report = decode_client(bytes.fromhex(case["hex"])).action
    expected = bytes.fromhex(case["ace"]["broadcast_hex"])
    envelope = decode_server(expected)
    numbers = [action.sequence for action in envelope.movement.state.actions]
    actions = tuple(
        MotionAction(command, number, True) for command, number in zip(emotes(report), numbers, strict=True)
    )
    movement = relayed(report, case["ace"]["run_rate"], actions)
    assert encode(replace(envelope, autonomous=True, movement=movement)) == expected
