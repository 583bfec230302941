from mdmem.store.base import StoreBase


class Sessions(StoreBase):
    pass
