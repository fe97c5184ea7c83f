module csidh4096

go 1.26.2

require (
	csidh v0.0.0
	github.com/katzenpost/hpqc v0.0.85-0.20260715190213-e598e7ee2843
	github.com/katzenpost/katzenpost v0.0.70
)

require (
	codeberg.org/vula/highctidh v1.0.2025051200 // indirect
	filippo.io/mlkem768 v0.0.0-20260214141301-2e7bebc7d88d // indirect
	github.com/BurntSushi/toml v1.5.0 // indirect
	github.com/fxamacker/cbor/v2 v2.9.1 // indirect
	github.com/katzenpost/chacha20 v0.0.1 // indirect
	github.com/katzenpost/chacha20poly1305 v0.0.1 // indirect
	github.com/katzenpost/circl v1.3.9-0.20240222183521-1cd9a34e9a0c // indirect
	github.com/katzenpost/sntrup4591761 v0.0.0-20231024131303-8755eb1986b8 // indirect
	github.com/shurlinet/go-hqc v0.1.1 // indirect
	github.com/x448/float16 v0.8.4 // indirect
	gitlab.com/yawning/aez.git v0.0.0-20211027044916-e49e68abd344 // indirect
	gitlab.com/yawning/bsaes.git v0.0.0-20190805113838-0a714cd429ec // indirect
	golang.org/x/crypto v0.51.0 // indirect
	golang.org/x/sys v0.44.0 // indirect
)

replace csidh => ../csidh

// Sphinx links all of hpqc's schemes, and so highctidh.
replace codeberg.org/vula/highctidh => ../

// This version of Katzenpost asks for a CIRCL that has a higher number than hpqc's, but is older.
replace github.com/katzenpost/circl => github.com/katzenpost/circl v1.3.8-0.20260413165442-e2d217fd59f5
