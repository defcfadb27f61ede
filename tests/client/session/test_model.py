import msgspec

from gridhall_client.session.model import Model
from gridhall_client.session.sanitize import read_event
from gridhall_client.session.updates import LinkStatus
from gridhall_shared import events
from tests.client.session.helpers import room, snapshot, welcome


def tell(model, *updates, now=0):
    for update in updates:
        model.apply(read_event(msgspec.json.encode(update)) if isinstance(update, dict) else update, now)
    return model


def playing():
    return tell(Model(), welcome(), LinkStatus("online"), room(), snapshot())


def test_a_board_is_not_live_again_until_a_fresh_one_has_come():
    model = playing()
    assert model.live and not tell(model, LinkStatus("stalled")).live
    assert not tell(
        model, LinkStatus("reconnecting"), welcome(room="CCCCCC"), LinkStatus("online"), room()
    ).live
    assert tell(model, snapshot("X........", seq=2)).live
    assert model.previous is None


def test_one_who_comes_late_gets_the_time_that_is_left_now():
    model = tell(Model(), room(seq=1, clock_ms=20_000), snapshot(clock_ms=60_000), now=1000)
    assert model.clock_left(6000) == 15_000
    assert tell(model, snapshot(seq=2, clock_ms=60_000), now=7000).clock_left(7000) == 60_000


def test_nothing_of_one_room_is_carried_into_the_next():
    for news in (events.Left("kicked"), room(code="FFFFFF")):
        model = tell(playing(), events.Chat("p2", "Blue", "Hello"), news)
        assert model.snapshot is None and not model.chat


def test_a_rename_changes_a_label_and_keeps_its_tag():
    model = tell(
        playing(), events.Chat("p2", "Red", "Hello", "BBBB", "Red #BBBB"), events.Renamed("p2", "Blue")
    )
    assert (model.name_of(1), model.chat[0].label) == ("Blue", "Blue #BBBB")


def test_news_about_us_is_told_in_our_own_words_or_not_at_all():
    news = [
        {"kind": "seated", "text": "Red has joined.", "player": "p1"},
        {"kind": "host", "text": "Red is the host now.", "player": "p1", "own_text": "You are the host now."},
        {"kind": "of_a_later_release", "text": "Blue is away.", "player": "p2"},
    ]
    assert list(tell(playing(), room(news=news)).log) == ["You are the host now.", "Blue is away."]
