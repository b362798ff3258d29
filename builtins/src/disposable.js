// 27.4.3.3 AsyncDisposableStack.prototype.disposeAsync, with DisposeResources
export function disposeAsync() {
  // The receiver is checked in here, so that a wrong one rejects the promise and does not throw.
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
