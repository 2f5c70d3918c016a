import { hasToken, request, setToken, takeTokenFromAddress, TokenError } from './client.browser';
import { find } from './dom.browser';
import { openExplanation } from './explanation.browser';
import { clock, counted } from './format.browser';
import { showOverview, type Choices } from './overview.browser';
import type { Overview } from '../protocol';

const REFRESH_MS = 1000;
const TITLE = document.title;

const choices: Choices = { specification: '', search: '' };
let overview: Overview | undefined;
let paused = false;
let timer: number | undefined;
let requests = 0;

function setStatus(state: 'live' | 'paused' | 'away' | 'locked', text: string): void {
  document.body.dataset.state = state;
  // A screen reader says it again whenever it is set.
  if (find('#status').textContent !== text) find('#status').textContent = text;
  find('#login').hidden = state !== 'locked';
  find('main').hidden = find('#pause').hidden = state === 'locked' || !overview;
  const violations = overview?.specifications.reduce((sum, row) => sum + row.violations, 0);
  const news = state === 'away' ? 'Away' : violations && counted(violations, 'violation');
  document.title = news ? `${news} · ${TITLE}` : TITLE;
}

/** Each answer is whole and of a bounded size, so a slow or returning page has nothing to catch up on. */
async function refresh(): Promise<void> {
  clearTimeout(timer);
  const mine = ++requests;
  const { specification, search } = choices;
  const query = new URLSearchParams({ specification, search, span: find<HTMLSelectElement>('#span').value });
  const answer = await request(`overview?${query}`)
    .then((response) => response.json() as Promise<Overview>)
    .catch((error: Error) => error);
  if (mine !== requests) return;
  if (answer instanceof TokenError) return askForToken();
  if (!paused) timer = window.setTimeout(refresh, REFRESH_MS);
  if (answer instanceof Error) {
    const stale = overview ? ` This is how it was at ${clock(overview.now)}.` : '';
    return setStatus(
      'away',
      `The monitor is away: ${answer.message}.${stale}${paused ? '' : ' Trying again…'}`,
    );
  }
  overview = answer;
  if (!overview.specifications.some((row) => row.specification === specification)) choices.specification = '';
  showOverview(overview, choices);
  setStatus(paused ? 'paused' : 'live', paused ? 'Paused' : 'Live');
}

function askForToken(): void {
  setStatus('locked', 'Locked');
  find('#login-problem').textContent = hasToken() ? 'The monitor refused that token.' : '';
  find('#token').focus();
}

function togglePause(): void {
  paused = !paused;
  find('#pause').textContent = paused ? 'Resume' : 'Pause';
  if (!paused) return void refresh();
  clearTimeout(timer);
  requests += 1;
  setStatus('paused', 'Paused');
}

function choose({ target }: Event): void {
  const chosen = (target as Element).closest<HTMLElement>(
    '[data-violation], [data-specification], [data-channel]',
  );
  const { violation, specification, channel } = chosen?.dataset ?? {};
  if (violation !== undefined) void openExplanation(violation);
  if (specification !== undefined) {
    choices.specification = specification === choices.specification ? '' : specification;
    void refresh();
  }
  if (channel !== undefined && overview) {
    choices.channel = channel === choices.channel ? undefined : channel;
    showOverview(overview, choices);
  }
}

function connect(): void {
  takeTokenFromAddress();
  void refresh();
}

find('main').addEventListener('click', choose);
find('#pause').addEventListener('click', togglePause);
find('#span').addEventListener('change', refresh);
find('#search').addEventListener('input', () => {
  choices.search = find<HTMLInputElement>('#search').value;
  void refresh();
});
find('#login').addEventListener('submit', (event) => {
  event.preventDefault();
  setToken(find<HTMLInputElement>('#token').value.trim());
  find<HTMLFormElement>('#login').reset();
  void refresh();
});
window.addEventListener('hashchange', connect);
connect();
