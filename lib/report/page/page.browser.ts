// Hands the report to the viewer, keeps the page in step with it, and unpacks the parts that come into view.
async function unpack<Data>(id: string): Promise<Data> {
  const text = atob(document.getElementById(id)?.textContent ?? '');
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Response(stream).json() as Promise<Data>;
}

let parts: Promise<string[]> | undefined;

async function fill(holder: Element | null): Promise<void> {
  const slot = holder?.querySelector<HTMLElement>(':scope > [data-part]');
  if (!slot) return;
  const markup = (await (parts ??= unpack<string[]>('parts')))[Number(slot.dataset.part)];
  if (slot.isConnected) slot.outerHTML = markup ?? '';
  holder?.dispatchEvent(new Event('unpacked'));
}

document.addEventListener('toggle', ({ target }) => void fill(target as Element), true);
const drawing = document.getElementById('drawing');
if (drawing) {
  new MutationObserver(() => void fill(drawing.querySelector('.sheet:not([hidden])'))).observe(drawing, {
    attributeFilter: ['hidden'],
    subtree: true,
  });
}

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

  let loading: Promise<unknown> | undefined;
  const load = (): void => void (loading ??= unpack('report').then((report) => (viewer.report = report)));
  // A large report keeps the viewer busy for seconds, so it waits until someone looks.
  if (!document.getElementById('parts')) load();
  new IntersectionObserver(
    (entries) => entries.some(({ isIntersecting }) => isIntersecting) && load(),
  ).observe(document.getElementById('viewer') as Element);

  document.addEventListener('click', ({ target }) => {
    if ((target as Element).closest('details a')) document.getElementById('viewer')?.scrollIntoView();
  });
}
export {};
