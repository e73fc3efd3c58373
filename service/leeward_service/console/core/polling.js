const INTERVAL_MS = 2000;

/** Calls `refresh` now and then regularly. While that fails, `element` is greyed out as out of date. */
export async function startPolling(refresh, element, signal) {
  async function poll() {
    if (signal.aborted) return;
    if (!document.hidden)
      element.inert = await refresh().then(
        () => false,
        () => true,
      );
    setTimeout(poll, INTERVAL_MS);
  }
  await refresh();
  setTimeout(poll, INTERVAL_MS);
}
