import jwt from "jsonwebtoken";
function user(token) {
  return jwt.decode(token); // want "not checked"
}
function checked(token) {
  return jwt.verify(token, keys[jwt.decode(token).iss]);
}
