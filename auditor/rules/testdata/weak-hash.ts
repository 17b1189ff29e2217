const old: ArrayBuffer = await crypto.subtle.digest("SHA-1", content); // want "collisions"
const sound: ArrayBuffer = await crypto.subtle.digest("SHA-256", content);
