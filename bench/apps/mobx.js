// expect: -2045742182
import { autorun, computed, observable, runInAction } from "mobx";
import { hash, orders } from "./_data.js";

globalThis.oneRound = () => {
  const store = observable({ orders: orders(60) });
  const totals = store.orders.map((order) => computed(() => order.lines.reduce((sum, line) => sum + line.count * line.price, 0)));
  const seen = [];
  const stop = autorun(() => seen.push(Math.round(totals.reduce((sum, total) => sum + total.get(), 0))));
  for (let i = 0; i < 3000; i++) {
    runInAction(() => {
      const { lines } = store.orders[i % 60];
      lines[0].count += 1;
      if (i % 7 === 0) lines.push({ sku: "extra", count: 1, price: i / 100 });
    });
  }
  stop();
  return hash(seen.join());
};
