// A menu is a <details>. These close it as people expect.
const openMenus = () => document.querySelectorAll("details.menu[open]");

document.addEventListener("click", ({ target }) => openMenus().forEach((menu) => (menu.open = menu.contains(target))));
// One that would run off the left of a phone opens to the right.
document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".menu[open]") && target.lastElementChild.getBoundingClientRect().left < 0) target.classList.add("from-left");
}, { capture: true });
document.addEventListener("keydown", ({ key }) => {
  for (const menu of key === "Escape" ? openMenus() : []) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});
