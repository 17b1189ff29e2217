import { createCipheriv, type Cipher } from "node:crypto";

const old: Cipher = createCipheriv("aes-128-ecb", key, null); // want "broken"
const sound: Cipher = createCipheriv("aes-256-gcm", key, iv);
