// Hands the report to the viewer, and keeps the page in step with it.
const viewer = document.querySelector<HTMLElement & { report: unknown; theme?: string }>(
  'mutation-test-report-app',
);

if (viewer) {
  const title = document.title;
  // The viewer writes its own title whenever it draws.
  new MutationObserver(() => {
    if (document.title !== title) document.title = title;
  }).observe(document.head, { childList: true, subtree: true });

  viewer.addEventListener('theme-changed', () => {
    document.documentElement.style.colorScheme = viewer.theme ?? '';
  });
  viewer.report = JSON.parse(document.getElementById('report')?.textContent ?? '');

  for (const link of Array.from(document.querySelectorAll('details a'))) {
    link.addEventListener('click', () => document.getElementById('viewer')?.scrollIntoView());
  }
}
