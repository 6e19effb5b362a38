import pytest

from kibitz.jobs import kept_sums
from logparse.pipeline.corpus import Corpus
from tests.support import SAMPLES


@pytest.mark.slow
def test_an_unchanged_store_is_not_read_again_and_a_changed_one_is(cli, tmp_path, monkeypatch):
    passes, replay, store = [], Corpus.replay, tmp_path / "store"
    monkeypatch.setattr(kept_sums, "FEWEST_HANDS", 1)
    monkeypatch.setattr(kept_sums, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(Corpus, "replay", lambda *arguments: passes.append(1) or replay(*arguments))

    def stats(*more):
        passes.clear()
        return cli("stats", store, "--json", *more).json, len(passes)

    cli("parse", SAMPLES / "gin-kibitz", "-o", store)
    first, _ = stats()
    assert stats() == (first, 0)
    assert "Ann" in stats("--alias", "ladder=Ann")[0]["games"]["gin"]["players"]
    assert list(stats("--player", "ladder")[0]["games"]["gin"]["players"]) == ["ladder"]
    assert stats() == (first, 1)
    cli("parse", SAMPLES / "gin-eaai", "-o", store)
    assert stats()[0]["games"] == cli("stats", SAMPLES / "gin-kibitz", SAMPLES / "gin-eaai", "--json").json["games"]
