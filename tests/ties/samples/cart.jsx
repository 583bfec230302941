import React, { useCallback } from "react";

export const MAX_ITEMS = 50;
const low = 1,
  high = 9;

export const total = (items) =>
  items.reduce((sum, item) => sum + item.price, 0);

export default function Cart({ items }) {
  const label = `${items.length} items }`;
  const onRemove = useCallback((id) => {
    remove(id);
  }, []);
  return <ul title={label}>{items.map((item) => <li>{item.name}</li>)}</ul>;
}

class Basket extends Base {
  #secret = /[}{]/;
  onChange = (event) => {
    this.emit(event);
  };
  get size() {
    return this.items.length;
  }
  set size(value) {
    this.items.length = value;
  }
  static async *pages() {
    yield 1;
  }
}

const api = {
  fetch(id) {
    return get(id);
  },
  save: async function (cart) {
    return put(cart);
  },
};

Legacy.prototype.render = function render() {
  return "";
};

module.exports.checkout = async (cart) => {
  await pay(cart);
};
