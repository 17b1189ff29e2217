package fixture

import "crypto/tls"

var open = &tls.Config{InsecureSkipVerify: true} // want "certificate is not checked"
var pinned = &tls.Config{InsecureSkipVerify: true, VerifyConnection: checkPin}
var chosen = &tls.Config{InsecureSkipVerify: insecure}

func WithInsecureTLS() Option {
	return func(o *options) {
		o.tls.InsecureSkipVerify = true // want advice "not checked"
	}
}

func checksItself() *tls.Config {
	config := &tls.Config{InsecureSkipVerify: true}
	config.VerifyConnection = verifyPinned
	return config
}
