package load

import "testing"

func TestWithoutCredentials(t *testing.T) {
	for address, want := range map[string]string{
		"https://ann:p@ss@shop.example/@ann?q=a@b":                              "https://shop.example/@ann?q=a@b",
		"https://ann:100%@shop.example":                                         "https://shop.example",
		"https://shop.example/?page=2&API_KEY=x&keyword=tin#/mugs":              "https://shop.example/?page=2&keyword=tin#/mugs",
		"https://shop.example/a;jsessionid=x?X-Amz-Signature=x":                 "https://shop.example/a",
		"https://shop.example/#access_token=x":                                  "https://shop.example/",
		"https://shop.example/?author=ann&sort%5Bby%5D=price#token":             "https://shop.example/?author=ann&sort%5Bby%5D=price#token",
		"https://ann:p#s/s@shop.example/a@b":                                    "https://shop.example/a@b",
		"http://shop.example:8080/@ann;v=2?":                                    "http://shop.example:8080/@ann;v=2?",
		"https://shop.example/#/mugs?key=x&page=2":                              "https://shop.example/#/mugs?page=2",
		"https://shop.example/login?next=%2Fa%3Ftoken%3Dx&back=%2Fa%3Fpage%3D2": "https://shop.example/login?back=%2Fa%3Fpage%3D2",
		"https://shop.example/?user%5Bpassword%5D=x":                            "https://shop.example/",
	} {
		if got := WithoutCredentials(address); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestMaskAddresses(t *testing.T) {
	for message, want := range map[string]string{
		"cannot reach https://ann:hunter2@shop.example/?page=2&token=one: refused": "cannot reach https://REDACTED-4991@shop.example/?page=2&token=REDACTED-7692: refused",
		`bad Location "/a?sig=two&pwd=hunter2"`:                                    `bad Location "/a?sig=REDACTED-3fc4&pwd=REDACTED"`,
		`nothing with a[href*="key=1"] at https://shop.example/@ann?q=1`:           `nothing with a[href*="key=1"] at https://shop.example/@ann?q=1`,
	} {
		if got := maskAddresses(message); got != want || maskAddresses(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
