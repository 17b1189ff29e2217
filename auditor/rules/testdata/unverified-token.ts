import { verify } from "jsonwebtoken";
const claims: unknown = verify(token, "", { algorithms: ["none"] }); // want "not checked"
const others: unknown = verify(token, key, { algorithms: ["HS256"] });
