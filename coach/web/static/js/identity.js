// Whose page this is. Each tab keeps its own person, whatever happens in another.

export const person = {
  get: () => sessionStorage.getItem("person"),
  /** Anything else that the tab has kept was the last person's. */
  set(uid) {
    sessionStorage.clear();
    if (uid) sessionStorage.setItem("person", uid);
  },
};
