const resetToken = Math.random().toString(36).slice(2); // want "predictable"
const delay = Math.random() * 100;

const newPassword = () => Math.random().toString(36); // want "predictable"

const sessionId = Math.random().toString(36); // want advice "predictable"
