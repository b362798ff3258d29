// `pipeTo`, between the controls of two streams.
"use strict";

const { ignore, invalidState } = require("internal/web_streams/shared");

function pipe(source, sink, { preventAbort, preventCancel, preventClose, signal }) {
  const reader = source.acquire();
  const writer = sink.acquire();
  source.isDisturbed = true;
  const outcome = Promise.withResolvers();
  let isStopping = false;
  let lastWrite;

  /** Lets what has been read be written, and then does `action`. `failure` is `{ error }`, if there is one. */
  async function stop(action, failure) {
    if (isStopping) return;
    isStopping = true;
    try {
      let awaited;
      do await (awaited = lastWrite);
      while (awaited !== lastWrite);
      await action();
    } catch (error) {
      failure = { error };
    }
    sink.release();
    source.release();
    signal?.removeEventListener("abort", abort);
    if (failure === undefined) outcome.resolve();
    else outcome.reject(failure.error);
  }

  const abortSink = (error) => preventAbort || (sink.state === "writable" && sink.abort(error));
  const cancelSource = (error) => preventCancel || (source.state === "readable" && source.cancel(error));
  const closeSink = () => preventClose || (sink.isClosing ? undefined : sink.close());
  const abort = () => {
    const error = signal.reason;
    stop(() => Promise.all([abortSink(error), cancelSource(error)]), { error });
  };

  async function copy() {
    while (!isStopping) {
      await writer.ready.promise;
      if (isStopping) return;
      const { value, done } = await source.read();
      if (done) return stop(closeSink);
      if (sink.lock === writer) lastWrite = sink.write(value).catch(ignore);
    }
  }

  if (signal?.aborted) abort();
  else signal?.addEventListener("abort", abort);
  if (sink.isClosing && source.state === "readable") {
    const error = invalidState("Destination WritableStream is closed");
    stop(() => cancelSource(error), { error });
  }
  reader.promise.catch((error) => stop(() => abortSink(error), { error }));
  writer.closed.promise.catch((error) => stop(() => cancelSource(error), { error }));
  // Each failure comes through one of the two lines above too.
  copy().catch(ignore);
  return outcome.promise;
}

module.exports = pipe;
