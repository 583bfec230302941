from mdmem.store.base import StoreBase


class Recalling(StoreBase):
    pass
