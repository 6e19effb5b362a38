import pytest

from cardtable.matches.bot_names import named_bots


@pytest.mark.parametrize(
    ("bots", "names"),
    [
        (["/home/ann/mine.py", "Ann=/home/ann/mine.py", "bots/x.py"], ["mine.py", "Ann", "bots/x.py"]),
        (["/home/Ann Lee/a@b.org/x.py:Bot@/home/ann/out/s.toml"], ["x.py:Bot@s.toml"]),
        (["/home/ann/x.py@out/s.toml", "/home/ann/alice/", "/x.js"], ["x.py@out/s.toml", "alice/", "x.js"]),
        ([r"heuristic@C:\Users\Ann\s.toml", "clone:a/1@/srv/s.toml"], ["heuristic@s.toml", "clone:a/1@s.toml"]),
        (["cmd:/usr/bin/ruby '/home/ann/my bot.rb' --in=/srv/x"], ["cmd:ruby 'my bot.rb' --in=x"]),
        (["/srv/ann/bot.py", "/srv/bob/bot.py", "/srv/cy.py"], ["ann/bot.py", "bob/bot.py", "cy.py"]),
        (["/srv/ann/bot.py", "bot.py"], ["ann/bot.py", "bot.py"]),
        (["/srv/ann/bot.py"] * 2, ["bot.py#0", "bot.py#1"]),
    ],
)
def test_a_name_has_only_as_much_of_an_absolute_path_as_tells_the_bots_apart(bots, names):
    assert list(named_bots(bots)) == names
