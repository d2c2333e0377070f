// Whose page this is. Each tab keeps its own person, whatever happens in another.

export const person = {
  get: () => sessionStorage.getItem("person"),
  /** Anything else that the tab has kept was the last person's. */
  set(uid) {
    sessionStorage.clear();
    if (uid) sessionStorage.setItem("person", uid);
  },
};

// A cookie would also go to other accounts' programs on other ports. This stays with Sayso's own.
export const key = {
  get: () => localStorage.getItem("key") ?? "",
  /** Only one that works is kept, so that no link can sign the learner out. */
  async offer(given) {
    const reply = await fetch("/api/profiles", { headers: { Authorization: `Bearer ${encodeURIComponent(given)}` } });
    if (reply.status !== 401) localStorage.setItem("key", given);
    return reply.status !== 401;
  },
};
