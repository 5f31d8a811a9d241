/** Filters, deep links and copy buttons. The page can be read without it. */
export const REPORT_SCRIPT = String.raw`
const form = document.getElementById('filters');
const areas = [...document.querySelectorAll('.area')].map((element) => ({ element, open: element.open }));
const checks = [...document.querySelectorAll('.check')].map((element) => ({
  element,
  text: element.querySelector('.name').textContent.toLowerCase(),
  rules: element.dataset.rules.toLowerCase().split(' '),
}));
const ruleIds = new Set(checks.flatMap(({ rules }) => rules));

function filter() {
  const words = form.elements.words.value.toLowerCase().split(/\s+/).filter(Boolean);
  const status = form.elements.status.value;
  const filtering = words.length > 0 || status !== '';
  let shown = 0;
  for (const { element, text, rules } of checks) {
    // A rule's whole id means that rule alone.
    const has = (word) =>
      ruleIds.has(word) ? rules.includes(word) : text.includes(word) || rules.some((id) => id.startsWith(word));
    element.hidden = !(words.every(has) && (status === '' || status === element.dataset.status));
    if (!element.hidden) shown += 1;
  }
  for (const { element, open } of areas) {
    element.hidden = !element.querySelector('.check:not([hidden])');
    element.open = filtering || open;
  }
  form.querySelector('output').value = filtering ? shown + ' of ' + checks.length : '';
  document.getElementById('no-match').hidden = shown > 0;
}

function filterBy(words) {
  form.reset();
  form.elements.words.value = words;
  filter();
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  if (target.hidden) filterBy('');
  for (let fold = target.closest('details'); fold; fold = fold.parentElement.closest('details')) fold.open = true;
  target.scrollIntoView();
  if (target.matches('details')) target.querySelector('summary').focus({ preventScroll: true });
}

async function copy(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = 'Copied';
  } catch {
    button.textContent = 'Selected';
  }
  button.addEventListener('blur', () => (button.textContent = 'Copy'), { once: true });
}

if (form) {
  form.hidden = false;
  form.addEventListener('input', filter);
  form.addEventListener('submit', (event) => event.preventDefault());
}
document.addEventListener('click', ({ target }) => {
  if (target.matches('.rerun button')) copy(target);
  const link = target.closest('a[href^="#"]');
  if (link?.dataset.rule) filterBy(link.dataset.rule);
  // Following the address that is already shown fires no hashchange.
  if (link?.hash === location.hash) reveal(link.hash);
});
addEventListener('hashchange', () => reveal(location.hash));
reveal(location.hash);
`;
