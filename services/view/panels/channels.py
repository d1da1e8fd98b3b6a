"""The retail client's commands for speaking on a channel."""

from common.bus import topics
from services.view.ui.chat_commands import ChatCommandError, chat_command, require_in_world
from services.view.ui.panel import Panel


class ChannelsPanel(Panel):
    @chat_command("f", "fellowship", arguments="TEXT for the fellowship")
    def _fellowship(self, text: str) -> None:
        self._say("fellowship", text, "f")

    @chat_command("a", arguments="TEXT for the allegiance")
    def _allegiance(self, text: str) -> None:
        self._say("allegiance", text, "a")

    @chat_command("cg", arguments="TEXT for the General channel")
    def _general(self, text: str) -> None:
        self._say("General", text, "cg")

    @chat_command("ct", arguments="TEXT for the Trade channel")
    def _trade(self, text: str) -> None:
        self._say("Trade", text, "ct")

    @chat_command("clfg", listed=False)
    def _looking_for_group(self, text: str) -> None:
        self._say("LFG", text, "clfg")

    @chat_command("crp", listed=False)
    def _roleplay(self, text: str) -> None:
        self._say("Roleplay", text, "crp")

    def _say(self, channel: str, text: str, command: str) -> None:
        if not text:
            raise ChatCommandError(f"Write it as: /{command} TEXT")
        require_in_world(self.ui.client)
        self.ui.client.command(topics.SayOnChannel, text=text, channel=channel)
