"""What must hold of every level that `waste` or `analyse` gives."""


def assert_losses_add_up(levels):
    assert levels
    for level in levels:
        assert all(loss.lost > 0 and loss.first <= loss.last for loss in level.losses)
        assert sum(loss.lost for loss in level.losses) == level.lost <= level.actions
        if level.cleared:
            assert level.lost == level.actions - level.shortest
        elif level.shortest:
            assert 0 <= level.to_go <= level.shortest
            assert level.lost == level.actions + level.to_go - level.shortest
        if hasattr(level, "positions"):
            assert sum(position.lost or 0 for position in level.positions) == level.lost
        else:
            assert level.no_effect + level.loop + level.failed_attempt + level.detour == level.lost
