// Searching the gallery's cards, and choosing a topic.
const gallery = document.querySelector(".gallery");
const search = gallery.querySelector("input");
const topics = [...gallery.querySelectorAll(".topics button")];
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("-", " ");

function filter() {
  const words = plain(search.value).split(/\s+/);
  const chosen = topics.find((topic) => topic.ariaPressed === "true").value;
  for (const family of gallery.querySelectorAll(".family")) {
    const topic = family.querySelector("h2").textContent;
    for (const card of family.querySelectorAll(".card")) {
      const text = ` ${plain(`${card.textContent} ${card.value}`).replace(/\W+/g, " ")}`;
      card.hidden = !["", topic].includes(chosen) || !words.every((word) => text.includes(` ${word}`));
    }
    family.hidden = !family.querySelector(".card:not([hidden])");
  }
  gallery.querySelector(".no-cards").hidden = Boolean(gallery.querySelector(".family:not([hidden])"));
}

function choose(chosen) {
  for (const topic of topics) topic.ariaPressed = `${topic === chosen}`;
  filter();
}

for (const topic of topics) topic.onclick = () => ((search.value = ""), choose(topic));
search.oninput = () => choose(topics[0]);
// Enter would otherwise press the form's first button.
search.onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  gallery.querySelector(".card:enabled:not([hidden])")?.focus();
};
gallery.querySelector(".gallery-tools").hidden = false;
