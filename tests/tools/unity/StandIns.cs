// Stand-ins for the parts of Unity that the package calls, with the signatures of Unity 2021.3.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEngine
{
    public class Object
    {
        public string name { get; set; }
        internal string path = "";
        public static void DestroyImmediate(Object obj) { }
    }
    public sealed class AnimationClip : Object { }
    public sealed class Sprite : Object { public Rect rect { get; internal set; } }
    public struct Rect { public float x, y, width, height; }
    public struct Color { internal byte[] rgba; }
    public enum TextureFormat { RGBA32 }
    public sealed class SerializeField : Attribute { }
    public sealed class GUILayoutOption { }
    public static class Application { public static string dataPath => Path.GetFullPath("Assets"); }
    public static class Mathf { public static int RoundToInt(float f) => (int)Math.Round(f); }
    public static class Debug { public static void LogError(object message) => Console.Error.WriteLine(message); }
    public static class GUILayout
    {
        public static bool Button(string text, params GUILayoutOption[] options) => Gui.Take(text, "") == "click";
    }

    /// As in Unity, the bottom row comes first.
    public sealed class Texture2D : Object
    {
        public int width { get; internal set; }
        public int height { get; internal set; }
        internal byte[] rgba;
        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain)
        {
            this.width = width;
            this.height = height;
        }
        public Color[] GetPixels(int x, int y, int blockWidth, int blockHeight) =>
            Enumerable.Range(0, blockWidth * blockHeight).Select(i => new Color
            {
                rgba = new ArraySegment<byte>(rgba, 4 * ((y + i / blockWidth) * width + x + i % blockWidth), 4).ToArray()
            }).ToArray();
        public void SetPixels(Color[] colors) => rgba = colors.SelectMany(color => color.rgba).ToArray();
    }

    public static class ImageConversion
    {
        const string Raw = "-f rawvideo -pix_fmt rgba";
        public static bool LoadImage(this Texture2D tex, byte[] data)
        {
            if (data[1] != 'P') return false;
            tex.width = data[18] << 8 | data[19];
            tex.height = data[22] << 8 | data[23];
            tex.rgba = Ffmpeg(data, "-f png_pipe", Raw);
            return true;
        }
        public static byte[] EncodeToPNG(this Texture2D tex) =>
            Ffmpeg(tex.rgba, $"{Raw} -s {tex.width}x{tex.height}", "-f image2 -c:v png");
        static byte[] Ffmpeg(byte[] data, string from, string to)
        {
            File.WriteAllBytes("in.bin", data);
            Process.Start("ffmpeg", $"-v error -nostdin -y {from} -i in.bin -vf vflip {to} out.bin").WaitForExit();
            return File.ReadAllBytes("out.bin");
        }
    }

    /// Public fields only. Unknown keys are skipped, and missing ones keep their initial values.
    public static class JsonUtility
    {
        static FieldInfo[] Fields(Type type) => type.IsSerializable
            ? type.GetFields(BindingFlags.Public | BindingFlags.Instance)
            : throw new ArgumentException(type + " is not [Serializable].");

        public static string ToJson(object obj)
        {
            if (obj is string) return '"' + Regex.Replace((string)obj, @"[""\\\x00-\x1f]", m => $"\\u{(int)m.Value[0]:x4}") + '"';
            if (obj is Enum) return ToJson((int)obj);
            if (obj is ValueType) return Convert.ToString(obj, CultureInfo.InvariantCulture).ToLowerInvariant();
            if (obj is Array) return "[" + string.Join(",", ((Array)obj).Cast<object>().Select(ToJson)) + "]";
            return "{" + string.Join(",", Fields(obj.GetType()).Select(f => ToJson(f.Name) + ":" + ToJson(f.GetValue(obj)))) + "}";
        }

        public static T FromJson<T>(string json)
        {
            var tokens = Regex.Matches(json, @"""(\\.|[^""\\])*""|[{}\[\]]|[^\s,:{}\[\]]+").Cast<Match>().Select(m => m.Value);
            return (T)Parse(new Queue<string>(tokens), typeof(T));
        }

        static object Parse(Queue<string> tokens, Type type)
        {
            var token = tokens.Dequeue();
            if (token == "{")
            {
                var made = type == null ? null : Activator.CreateInstance(type);
                while ((token = tokens.Dequeue()) != "}")
                {
                    var field = type == null ? null : Fields(type).FirstOrDefault(f => ToJson(f.Name) == token);
                    var value = Parse(tokens, field?.FieldType);
                    field?.SetValue(made, value);
                }
                return made;
            }
            if (token == "[")
            {
                var items = new ArrayList();
                while (tokens.Peek() != "]") items.Add(Parse(tokens, type?.GetElementType()));
                tokens.Dequeue();
                return type == null ? null : items.ToArray(type.GetElementType());
            }
            if (type == null) return null;
            if (type == typeof(string)) return Regex.Unescape(token.Substring(1, token.Length - 2));
            return type.IsEnum ? Enum.Parse(type, token) : Convert.ChangeType(token, type, CultureInfo.InvariantCulture);
        }
    }
}

/// What the user enters, by the label of its control, and what the window shows.
static class Gui
{
    public static readonly Dictionary<string, string> Entered = new Dictionary<string, string>();
    public static bool Disabled;
    public static string Progress, Message = "", Severity = "";

    public static string Take(string label, string shown)
    {
        string entered;
        if (Disabled || !Entered.TryGetValue(label, out entered)) return shown;
        Entered.Remove(label);
        return entered;
    }
}

namespace UnityEditor
{
    public enum MessageType { None, Info, Warning, Error }
    public class InitializeOnLoadMethodAttribute : Attribute { }
    public sealed class MenuItem : Attribute
    {
        internal readonly string path;
        internal readonly bool validate;
        public MenuItem(string itemName) : this(itemName, false) { }
        public MenuItem(string itemName, bool isValidateFunction) { path = itemName; validate = isValidateFunction; }
    }
    public class EditorWindow : Object
    {
        internal static EditorWindow open;
        public static T GetWindow<T>(string title) where T : EditorWindow => (T)(open = Activator.CreateInstance<T>());
        public void Repaint() { }
    }
    public static class EditorApplication
    {
        public delegate void CallbackFunction();
        public static CallbackFunction update;
        public static double timeSinceStartup => (double)Stopwatch.GetTimestamp() / Stopwatch.Frequency;
    }
    public static class Selection { public static Object activeObject { get; set; } }
    public static class EditorGUIUtility { public static void PingObject(Object obj) { } }

    /// Files, since these outlive a reload.
    public static class SessionState
    {
        public static string GetString(string key, string defaultValue) => File.Exists(key) ? File.ReadAllText(key) : defaultValue;
        public static void SetString(string key, string value) => File.WriteAllText(key, value);
    }
    public static class EditorPrefs
    {
        public static string GetString(string key, string defaultValue) => SessionState.GetString(key, defaultValue);
        public static void SetString(string key, string value) => SessionState.SetString(key, value);
    }

    public static class AssetDatabase
    {
        internal static readonly List<Object> assets = new List<Object>();
        public static string GetAssetPath(Object assetObject) => assetObject.path;
        public static Object[] LoadAllAssetsAtPath(string assetPath) => assets.Where(a => a.path == assetPath).ToArray();
        public static T LoadAssetAtPath<T>(string assetPath) where T : Object => LoadAllAssetsAtPath(assetPath).OfType<T>().FirstOrDefault();
        public static void Refresh() => assets.AddRange(
            Directory.GetFiles("Assets", "*.anim", SearchOption.AllDirectories).Select(file => new AnimationClip { path = file }));
    }

    public static class EditorGUI
    {
        public static void BeginDisabledGroup(bool disabled) => Gui.Disabled = disabled;
        public static void EndDisabledGroup() => Gui.Disabled = false;
        public static void ProgressBar(Rect position, float value, string text) => Gui.Progress = text;
    }
    public static class EditorGUILayout
    {
        public static Rect GetControlRect(params GUILayoutOption[] options) => new Rect();
        public static Object ObjectField(string label, Object obj, Type objType, bool allowSceneObjects, params GUILayoutOption[] options) => obj;
        public static string TextField(string label, string text, params GUILayoutOption[] options) => Gui.Take(label, text);
        public static bool Toggle(string label, bool value, params GUILayoutOption[] options) => bool.Parse(Gui.Take(label, "" + value));
        public static int IntSlider(string label, int value, int leftValue, int rightValue, params GUILayoutOption[] options) =>
            int.Parse(Gui.Take(label, "" + value));
        public static int Popup(string label, int selectedIndex, string[] displayedOptions, params GUILayoutOption[] options) =>
            Array.IndexOf(displayedOptions, Gui.Take(label, displayedOptions[selectedIndex]));
        public static void HelpBox(string message, MessageType type)
        {
            Gui.Message = message;
            Gui.Severity = type.ToString();
        }
    }
}
