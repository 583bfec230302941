from mdmem.store.base import StoreBase


class Reviewing(StoreBase):
    pass
