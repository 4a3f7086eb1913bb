// Files that were chosen but not submitted. localStorage holds only text, so they are kept in IndexedDB.
const DATABASE = "drafts";
const STORE = "files";

function outcome(request, event = "onsuccess") {
  return new Promise((resolve, reject) => {
    request[event] = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });
}

async function transact(mode, act) {
  const opening = indexedDB.open(DATABASE);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await outcome(opening);
  const transaction = database.transaction(STORE, mode);
  const request = act(transaction.objectStore(STORE));
  await outcome(transaction, "oncomplete").finally(() => database.close());
  return request.result;
}

export async function keepFiles(key, input) {
  // The content itself: a File is only a reference, which a phone may soon withdraw.
  const copy = async (file) => ({ name: file.name, type: file.type, content: await file.arrayBuffer() });
  const chosen = [...input.files];
  const files = await Promise.all(chosen.map(copy));
  if (input.files[0] !== chosen[0]) return;
  await transact("readwrite", (store) => (files.length ? store.put(files, key) : store.delete(key)));
}

export async function restoreFiles(key, input) {
  const kept = await transact("readonly", (store) => store.get(key));
  if (!kept || input.files.length) return;
  const chosen = new DataTransfer();
  for (const { name, type, content } of kept) chosen.items.add(new File([content], name, { type }));
  input.files = chosen.files;
}

export function forgetFiles() {
  return transact("readwrite", (store) => store.clear());
}
