const FORM = { weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" };

export function showOwnTime(element) {
  if (element.matches("time")) {
    element.title = `In the course's zone: ${element.textContent}`;
    element.textContent = new Date(element.dateTime).toLocaleString(undefined, FORM);
    return;
  }
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...element.options].some((option) => option.value === own)) element.value = own;
}
