def sign_in(response, token, jar, cookie, options):
    response.set_cookie("session_id", token, httponly=True)  # want "plain HTTP"
    response.set_cookie("cart", token, secure=False)  # want "plain HTTP"
    response.set_cookie(key="theme", value="dark")  # want advice "plain HTTP"
    response.set_cookie("session_id", token, secure=True)
    response.set_cookie("session_id", token, secure=not settings.DEBUG)
    response.set_cookie("session_id", token, **options)
    response.set_cookie("session_id", "", expires=0)
    jar.set_cookie(cookie)
