from gridhall_client.text.tournament_news import standings_lines, tournament_news
from tests.client.window.messages import league, standing


def waiting(wait_ms, **changes):
    return league(waiting_for=[standing(5), standing(6)], waiting_for_count=2, wait_ms=wait_ms, **changes)


def test_a_leagues_wait_is_told_when_it_begins_stops_or_grows_but_not_as_it_runs():
    states = [league(), waiting(60_000), waiting(41_000), waiting(340_000), waiting(None, paused=True)]
    begun, running, longer, stopped = map(" ".join, map(tournament_news, states, states[1:]))
    assert begun.startswith("The league is waiting for Lynx and Badger. It ends in 1:00.")
    assert running == ""
    assert "It ends in 5:40." in longer
    assert "Its clock stands still while pairing is paused." in stopped


def test_a_break_that_was_not_asked_for_comes_with_its_reason_and_the_way_back():
    on_break = league(you=standing(3, status="break", break_reason="idle"))
    assert tournament_news(league(), on_break) == [
        "You were put on a break because you made no move in your last game. Type /back to play on."
    ]


def test_forfeits_are_shown_in_the_standings():
    lines = [standing(1, forfeits_won=2, forfeits_lost=1), standing(2)]
    assert standings_lines(league("over", count=2, standings=lines)) == [
        "  1. Puffin: 17 points (won 8, drew 1, lost 1; 2 won, 1 lost by forfeit)",
        "  2. Stoat: 15 points (won 7, drew 1, lost 2)",
    ]


def test_the_servers_own_pause_is_told_once_and_so_is_its_end():
    states = [league(), league(notice="No space."), league(notice="No space."), league()]
    assert list(map(tournament_news, states, states[1:])) == [["No space."], [], ["Pairing goes on."]]
