"""What tests on the fake network do again and again."""

from common.messages import chat
from common.messages.chat import Speech
from common.messages.codec import encode


def failure_of(network, limit=70.0):
    network.run_until(lambda: network.net.ended, limit)
    assert network.state(next(iter(network.net.accounts))) == "failed"
    return network.net.failure()


def logins_in(flights):
    return [flight for flight in flights if flight.to_server and flight.packet.login]


def server_says(network, message):
    network.realm.player("Alda").connection.send_queue.append(
        (9, message if isinstance(message, bytes) else encode(message))
    )
    network.run(0.1)


def hears_itself(network, text="still here"):
    network.act(chat.Talk(text))
    return network.run_until(lambda: [speech.text for speech in network.received(Speech)][-1:] == [text])
