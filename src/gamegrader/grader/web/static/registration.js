// The platform closes its frame or window at this message, and goes on to its own next step.
document.querySelector("#finish").addEventListener("click", () => {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
