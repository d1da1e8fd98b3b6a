"""Game messages as typed values. `common.messages.codec` turns them into bytes and back."""
