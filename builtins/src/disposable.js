// 27.4.3.3 AsyncDisposableStack.prototype.disposeAsync, with DisposeResources
export function disposeAsync() {
  // The method itself is no async function, whose prototype would differ. A wrong receiver still rejects the promise.
  return (async () => {
    // A resource may throw undefined, so `error` cannot tell whether one has failed.
    let failed = false;
    let error;
    for (let left = $beginDisposal(this); left > 0; left--) {
      try {
        await $disposeLast(this);
      } catch (thrown) {
        error = failed ? $suppress(thrown, error) : thrown;
        failed = true;
      }
    }
    if (failed) throw error;
  })();
}
