// Hands-free steps, drawn as one running conversation.

import { call, get, submitTo } from "../api.js";
import { button, fill, h, notice, tick } from "../dom.js";
import { composer } from "../parts/composer.js";
import { explainedLine, helpButtons, ownMeaning } from "../parts/help.js";
import { line } from "../parts/line.js";
import { sidePractice, spokenTip } from "../parts/marks.js";
import { correction, deliveryLine, follow, offerRetry } from "../parts/notes.js";
import { autoplay, prefetch, voice } from "../player.js";
import { actions } from "./actions.js";

/** @param {Schema["Turn"]} turn @param {StepContext} context */
function aboutMine(turn, context) {
  const { notes, delivery } = turn;
  const better = notes.natural ?? (notes.check?.diff.length && notes.check.is_sure ? notes.check.corrected : null);
  const practice = h("div.stack");
  const practise = (control) => {
    control.remove();
    fill(practice, sidePractice(better, "Say it", context));
  };
  const taught = better && better !== notes.check.original && [line(better, { label: "You can say" }), h("div.row", button("Practise it", practise, "small")), practice];
  return [
    h("div.row", notes.idioms_used?.map((idiom) => h("span.chip.good", `★ You used “${idiom}”!`))),
    notes.check && correction(turn, { taught }),
    spokenTip(turn, context.settings),
    !notes.help && deliveryLine(delivery),
    notes.progress?.notice && notice(notes.progress.notice),
  ];
}

/** @param {Schema["Step"]} first @param {StepContext} context */
export function conversation(first, context) {
  const { view, signal } = context;
  const log = h("div.stack", { role: "log", "aria-label": "Conversation" });
  let [step, handsFree, stepIsKnown] = [first, false, Promise.resolve()];

  const [goals, scripted] = [h("ul"), h("p.soft.small")];
  const showProgress = (now) => {
    if (!now.goals?.length) return;
    fill(goals, now.goals.map((goal) => h("li", goal)));
    fill(scripted, now.is_scripted && "Your partner follows a script.");
  };
  showProgress(view.opening);
  showProgress(first);

  const partnerSays = (text, meanings) => log.appendChild(h("div.bubble", explainedLine(text, meanings, ask, view.opening.is_slow))).firstChild;
  const openStep = () => stepIsKnown.then(() => step.key);

  function addMine(turn) {
    const about = h("div.stack.tight", aboutMine(turn, context));
    const status = h("div.stack.tight");
    log.append(h("p.bubble.mine.english", turn.text), h("div.about-mine.stack.tight", about, status));
    return { about, status };
  }

  function answer(turn) {
    const { about, status } = addMine(turn);
    const bubble = log.appendChild(h("div.bubble", { hidden: true }));
    let [speaking, replied, release] = [Promise.resolve(true), false, null];
    stepIsKnown = new Promise((resolve) => (release = resolve));
    input.hidden = help.hidden = true;
    const onSentence = ({ text, is_slow: slow }) => {
      if (replied) return;
      bubble.hidden = false;
      bubble.append(h("span.english", `${text} `));
      prefetch(text, slow);
      speaking = speaking.then((whole) => whole && !signal.aborted && autoplay(voice(text, { slow })));
    };
    const onTurn = async (latest) => {
      fill(about, aboutMine(latest, context));
      if (replied || !latest.notes.reply) return;
      replied = true;
      fill(bubble, explainedLine(latest.notes.reply, latest.notes.meanings, ask), latest.notes.explained?.map(ownMeaning)).hidden = false;
      ({ step } = await get(`sessions/${view.id}`));
      showProgress(step);
      release();
      const isOver = !step.hands_free;
      input.hidden = help.hidden = toggle.hidden = isOver;
      fill(ending, isOver ? h("div.row.centre", button("See my scorecard", context.next, "primary")) : endButtons());
      (isOver ? ending : input).scrollIntoView({ block: "nearest" });
      // Only once the partner has finished, so that their voice is never recorded.
      if ((await speaking) && handsFree && !isOver && !signal.aborted) input.listen();
    };
    // Asking for the step again lets the server get the next reply ready.
    follow(turn, status, { signal, onSentence, onTurn, onDone: () => get(`sessions/${view.id}`) });
  }

  // Ending must work while a reply is owed, so it asks the server which step is open.
  const endButtons = () =>
    actions(step, {
      ...context,
      submit: async (what, body) => {
        const open = (await get(`sessions/${view.id}`)).step;
        return submitTo(view.id, open.key)(what, body);
      },
    });

  /** If another window has answered first, the words wait as the draft of the step that is now open. */
  async function send(said) {
    try {
      answer((await submitTo(view.id, await openStep())("answer", said)).turn);
    } catch (error) {
      const open = error.code === "CONFLICT" && (await get(`sessions/${view.id}`)).step;
      if (open?.key && open.kind !== "summary") await call("PUT", `sessions/${view.id}/steps/${open.key}/draft`, { body: { ...said, attempt: 1 } });
      throw error;
    }
  }

  async function ask(text) {
    if (input.hidden) throw new Error("You can do this when it is your turn to speak.");
    input.stop();
    answer((await submitTo(view.id, await openStep())("answer", { text })).turn);
  }

  const help = helpButtons(view.opening.helps, ask, signal);
  const input = composer({ ...context, draft: view.draft, handsFree: () => handsFree, openStep, send });
  const ending = h("div.stack", endButtons());
  const toggle = tick("Hands-free: listen to me without a tap", false, (on) => {
    handsFree = on;
    if (on && !input.hidden) input.listen();
  });

  let last = partnerSays(view.opening.lines[0].text, view.opening.lines[0].meanings);
  for (const turn of view.turns.filter((one) => one.kind === "answer")) {
    last = null;
    if (!turn.notes.reply) {
      answer(turn);
      continue;
    }
    const { about, status } = addMine(turn);
    const handlers = { signal, onTurn: (latest) => fill(about, aboutMine(latest, context)) };
    if ((!turn.notes.check && !turn.notes.help) || turn.notes.check?.awaits_tutor) follow(turn, status, handlers);
    else offerRetry(turn, status, handlers);
    last = partnerSays(turn.notes.reply, turn.notes.meanings);
  }
  if (last) autoplay(last.sound);
  return [
    h("div.notice", h("p.label", "Your goals"), goals, scripted),
    log,
    help,
    input,
    h("div.row.centre.small", toggle),
    ending,
  ];
}
