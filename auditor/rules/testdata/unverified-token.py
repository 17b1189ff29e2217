import jwt

jwt.decode(token, options={"verify_signature": False})  # want "signature"
jwt.decode(token, key, algorithms=["HS256", "none"])  # want "signature"
jwt.decode(token, key, algorithms=["HS256"], options={"verify_aud": False})

lax = {"verify_signature": False}
jwt.decode(token, options=lax)  # want "not checked"
