"""A Snake bot that beats `easy`."""

from gridhall_client import Direction, SnakeView


def choose(view: SnakeView) -> Direction:
    """Go for the nearest bean, but only where there is room and no bigger head."""

    def merit(direction: Direction) -> tuple[int, bool, int]:
        cell = view.ahead(direction)
        room = view.reachable(cell)
        to_bean = min((room[bean] for bean in view.food if bean in room), default=999)
        return min(len(room), view.me.length), not view.is_contested(cell), -to_bean

    return max(view.safe_directions(), key=merit, default=view.me.heading)
