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

const MOST_FRAMES = 300;

function findIn(host: Element, selector: string): Element | undefined {
  const inside = Array.from(host.shadowRoot?.querySelectorAll('*') ?? []);
  return (
    inside.find((each) => each.matches(selector)) ??
    inside.map((each) => findIn(each, selector)).find(Boolean)
  );
}

/** The viewer has an address for a file but none for a mutant, so this clicks its dot once that is drawn. */
async function select(viewer: Element, id: string): Promise<void> {
  for (let frame = 0; frame < MOST_FRAMES; frame++) {
    await new Promise(requestAnimationFrame);
    const dot = findIn(viewer, `.mutant-dot[data-mutant-id="${CSS.escape(id)}"]`);
    if (!dot) continue;
    if (!dot.matches('.selected')) dot.dispatchEvent(new MouseEvent('click', { bubbles: true }));
    return;
  }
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
  const load = (): Promise<unknown> =>
    (loading ??= unpack('report').then((report) => (viewer.report = report)));
  // A large report keeps the viewer busy for seconds, so it waits until someone looks.
  if (!document.getElementById('parts')) void load();
  new IntersectionObserver(
    (entries) => entries.some(({ isIntersecting }) => isIntersecting) && void load(),
  ).observe(document.getElementById('viewer') as Element);

  document.addEventListener('click', ({ target }) => {
    const link = (target as Element).closest<HTMLElement>('details a');
    if (!link) return;
    document.getElementById('viewer')?.scrollIntoView();
    if (link.dataset.mutant) void load().then(() => select(viewer, link.dataset.mutant as string));
  });
}
export {};
