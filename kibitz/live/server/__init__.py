"""The table server. Nothing that it is sent is ever run: a guest's bot stays on the guest's machine."""
