import { expect } from "chai";
import sinon from "sinon";

const clock = sinon.useFakeTimers({ now: 1000 });
const store = { load: () => "real" };
const load = sinon.stub(store, "load").callThrough();
load.withArgs(sinon.match.number).resolves({ id: 1 });
const done = sinon.spy();
setTimeout(() => store.load(1).then(done), 500);
await clock.tickAsync(500);
console.log(Date.now(), done.args, store.load("a"), load.callCount);
sinon.restore();

expect(new Map([[1, { a: [2] }]])).to.deep.equal(new Map([[1, { a: [2] }]]));
for (const check of [() => expect({ a: new Set([1]) }).to.have.keys("b"), () => sinon.assert.calledTwice(done)]) {
  try {
    check();
  } catch (error) {
    console.log(error.name, error.message.split("\n")[0]);
  }
}
