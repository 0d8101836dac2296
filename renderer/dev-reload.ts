const CHECK_MS = 500;

/** For `npm run dev`. Bundles are named by their hash, so the page's own text changes with every rebuild. */
export function reloadOnRebuild(): void {
  let loaded: string | undefined;
  setInterval(async () => {
    const page = await fetch('/').then(
      (response) => (response.ok ? response.text() : undefined),
      () => undefined,
    );
    loaded ??= page;
    if (page && page !== loaded) location.reload();
  }, CHECK_MS);
}
