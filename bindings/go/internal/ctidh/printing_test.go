package ctidh

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"log/slog"
	"strings"
	"testing"
)

var verbs = strings.Fields("%v %+v %#v %s %q %x %X %#x %d %b %o %c %U %e %t %p %w")

// shows reports whether a text has the first 24 bytes of a secret in any form that fmt gives to bytes.
func shows(text string, secret []byte) bool {
	for _, verb := range verbs {
		form := fmt.Sprintf(verb, secret[:24])
		// Brackets and type names surround the bytes.
		if strings.Contains(text, form[len(form)/3:len(form)-2]) && verb != "%p" {
			return true
		}
	}
	return strings.Contains(text, base64.StdEncoding.EncodeToString(secret[:24]))
}

func TestNoVerbShowsAPrivateKey(t *testing.T) {
	type key = PrivateKey[Size512]
	secret := GeneratePrivateKey[Size512](rand.Reader)
	for i, holder := range []any{
		secret, *secret, []key{*secret}, struct{ Key key }{*secret},
		// Package fmt calls no method on these.
		struct{ key key }{*secret}, &struct{ key *key }{secret},
	} {
		for _, verb := range verbs {
			if shows(fmt.Sprintf(verb, holder), secret.Bytes()) {
				t.Errorf("%s shows the key in holder %d", verb, i)
			}
		}
	}
	if got := fmt.Sprintf("%v %#v %q", secret, *secret, secret); got != `Ctidh512_PrivateKey Ctidh512_PrivateKey "Ctidh512_PrivateKey"` {
		t.Errorf("a key prints as %s", got)
	}
}

func TestASharedCurvePrintsAsItsType(t *testing.T) {
	shared := GroupAction(GenerateKeyPair[Size512](rand.Reader))
	for _, verb := range []string{"%v", "%#v", "%d", "%s"} {
		if got := fmt.Sprintf(verb, *shared); got != "Ctidh512_PublicKey" {
			t.Errorf("%s prints %d characters", verb, len(got))
		}
	}
}

func TestALogShowsNoPrivateKey(t *testing.T) {
	secret := GeneratePrivateKey[Size512](rand.Reader)
	var log strings.Builder
	for _, handler := range []slog.Handler{slog.NewTextHandler(&log, nil), slog.NewJSONHandler(&log, nil)} {
		slog.New(handler).Info("loaded", "pointer", secret, "value", *secret)
	}
	if shows(log.String(), secret.Bytes()) {
		t.Error("the log shows the key")
	}
}

// Programs on highctidh store their keys with encoding/json, which calls MarshalText. The JSON handler
// of slog hands a struct to that same encoder, so docs/migrating.md names this one exception.
func TestOnlyJSONShowsAKeyInAnExportedField(t *testing.T) {
	type key = PrivateKey[Size512]
	secret := GeneratePrivateKey[Size512](rand.Reader)
	for _, c := range []struct {
		holder any
		inJSON bool
	}{
		{struct{ Key *key }{secret}, true},
		{[]*key{secret}, true},
		{struct{ key *key }{secret}, false},
		{struct {
			Key *key `json:"-"`
		}{secret}, false},
	} {
		var text, json strings.Builder
		slog.New(slog.NewTextHandler(&text, nil)).Info("loaded", "holder", c.holder)
		slog.New(slog.NewJSONHandler(&json, nil)).Info("loaded", "holder", c.holder)
		if shows(text.String(), secret.Bytes()) || shows(json.String(), secret.Bytes()) != c.inJSON {
			t.Errorf("%T is not logged as the manual says", c.holder)
		}
	}
}
