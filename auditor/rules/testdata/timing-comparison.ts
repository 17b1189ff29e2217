import { createHmac } from "crypto";
const valid: boolean = createHmac("sha256", key).update(body).digest("hex") === given; // want "how much"
