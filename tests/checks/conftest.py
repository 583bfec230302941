from tests.review.conftest import rule, shop

__all__ = ["rule", "shop"]
