const form = document.querySelector('form');
const fields = form.elements;
const statusLine = document.querySelector('#status');
const rows = document.querySelector('#lanes ol');
const lessons = document.querySelector('#lessons');
let currentRun;

function say(text, tone) {
  statusLine.textContent = text;
  statusLine.className = tone;
}

function showExample() {
  const { takes, example } = fields.operation.selectedOptions[0].dataset;
  document.querySelector('#takes').textContent = takes;
  fields.text.value = example;
}

/** The server has escaped every text in it. */
function parsed(markup) {
  const template = document.createElement('template');
  template.innerHTML = markup;
  return template.content;
}

function apply({ timeline, lesson, done, error }) {
  // Only new rows are added, so that one that is open or has the focus stays so.
  if (timeline) rows.append(...[...parsed(timeline).querySelectorAll('li')].slice(rows.children.length));
  if (lesson) lessons.append(parsed(lesson));
  if (done) say(done, 'quiet');
  if (error) say(error, 'bad');
}

async function* updatesIn(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop();
    for (const line of lines) yield JSON.parse(line);
  }
}

async function play() {
  currentRun?.abort();
  currentRun = new AbortController();
  const { signal } = currentRun;
  rows.replaceChildren();
  lessons.replaceChildren();
  say('Running… Open a row to see its headers and body.', 'busy');
  document.body.classList.add('started');
  const run = document.querySelector('#run');
  if (run.offsetTop > form.offsetTop) run.scrollIntoView();

  try {
    const body = JSON.stringify(Object.fromEntries(new FormData(form)));
    const response = await fetch('play', { method: 'POST', body, signal });
    for await (const update of updatesIn(response)) if (!signal.aborted) apply(update);
  } catch {
    if (!signal.aborted)
      say('The demo has stopped. Start it again, and open the address that it prints.', 'bad');
  }
}

for (const story of document.querySelectorAll('[data-choice]')) {
  story.addEventListener('click', () => {
    const { operation, ...rest } = JSON.parse(story.dataset.choice);
    form.reset();
    fields.operation.value = operation;
    showExample();
    for (const [name, value] of Object.entries(rest)) fields[name].value = value;
    play();
  });
}
fields.operation.addEventListener('change', showExample);
form.addEventListener('submit', (event) => {
  event.preventDefault();
  play();
});
showExample();
