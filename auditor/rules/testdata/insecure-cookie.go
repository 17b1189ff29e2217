package fixture

import "net/http"

func signIn(w http.ResponseWriter, token string) {
	http.SetCookie(w, &http.Cookie{Name: "session", Value: token}) // want "plain HTTP"
	theme := http.Cookie{Name: "theme", Value: "dark"}
	http.SetCookie(w, &theme) // want advice "plain HTTP"
	http.SetCookie(w, &http.Cookie{Name: "session", Value: token, Secure: true})
	http.SetCookie(w, &http.Cookie{Name: "session", MaxAge: -1})
	later := &http.Cookie{Name: "session", Value: token}
	later.Secure = true
	http.SetCookie(w, later)
}
